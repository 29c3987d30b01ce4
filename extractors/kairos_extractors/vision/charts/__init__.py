"""Bar, line and pie charts and tables, read into values by measuring them."""
