"""The rows of each table, and the queries on them."""
