"""statreport and R side by side. Run with `make benchmark`; docs/performance.md has the method."""
