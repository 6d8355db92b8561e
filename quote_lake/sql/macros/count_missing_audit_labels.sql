/*
about = """The minimum number of labels that a group lacks for a corrected share. Of its `drawn` quotes, `answered` \
have a human label, and `audited` of those have a stance. A share needs 10 audited quotes and 90% of the drawn ones \
answered."""
parameters = ["drawn", "answered", "audited"]
*/
greatest(10 - audited, (9 * drawn + 9) // 10 - answered, 0)
