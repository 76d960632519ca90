"""The document as HTML, for the PDF and for the screen."""
