"""A report laid out as text, HTML, PDF pages or a workbook."""
