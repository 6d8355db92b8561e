/*
about = "The results of the Great Expectations checks for this snapshot."

[columns]
check_name = "The name of the check."
asset = "The table that the check applies to."
claim = "The condition that is checked."
is_blocking = "Whether a failure prevents the run from publishing."
has_passed = "Whether the check passed."
offender_count = "The number of subjects that failed. Row-level checks evaluate at most the worst 1,000 rows."
offenders = "The worst failing subjects, each with its value."
*/
select * from input.check_results
