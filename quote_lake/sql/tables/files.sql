/*
about = "Every ingested file, with its parse status."

[columns]
status = "ok; skipped, if the file has no content to extract; or failed."
message = "The reason that the file was skipped or failed, or a warning about its content."
sha256 = "The SHA-256 of the content, which is also its name in raw/. Null if the file was rejected before it was read."
size = "The file size in bytes."
parent_id = "The archive or e-mail that contained the file."
is_current = "Whether this is the latest content at its path."
*/
select
    file_id, path, source, status, nullif(concat_ws('; ', message, notice), '') as message, sha256, size, parent_id,
    is_current
from stage.files
left join stage.file_notices using (file_id)
