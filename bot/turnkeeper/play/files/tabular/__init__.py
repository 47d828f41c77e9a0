"""Tables of text from spreadsheets and JSON lists, and what their columns mean."""
