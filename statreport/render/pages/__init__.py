"""Laying out and writing the PDF. These modules run in the studio's processes."""
