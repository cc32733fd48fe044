"""A Loomle Domain for the rows of DataTables."""
