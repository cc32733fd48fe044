"""The Blueprint Domain: Blueprint settings, variables, graphs and components."""
