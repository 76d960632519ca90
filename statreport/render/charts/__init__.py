"""Charts to PDF, SVG and PNG, by matplotlib."""
