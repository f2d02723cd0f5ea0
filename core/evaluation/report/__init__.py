"""The validation figures in words, tables and charts: the same for the page, the terminal and the HTML report."""
