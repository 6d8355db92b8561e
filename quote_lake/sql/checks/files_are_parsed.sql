/*
about = "No current file failed to parse. The `files` table has the reason for each failure."
asset = "files"
id_column = "file_id"
expect = { type = "expect_column_values_to_be_null" }
*/
select path as subject, coalesce(message, 'failed') as value, file_id from files where status = 'failed' and is_current
