"""Character sheets that come as PDF forms.

`beyond.py` and `official.py` each copy one layout into a `Printed`. `reader.py` puts it on a sheet.
"""
