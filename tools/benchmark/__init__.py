"""Measures rtlgen beside other generators. docs/benchmarks.md gives the method."""
