"""Runnable studies; `statreport init DIR --example NAME` copies one."""
