"""The Class Domain: reflection and Class Defaults."""
