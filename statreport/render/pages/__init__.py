"""Laying out and writing the PDF. These modules run in a process of their own."""
