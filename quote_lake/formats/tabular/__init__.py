"""CSV, workbook, JSON and Parquet files as tables."""
