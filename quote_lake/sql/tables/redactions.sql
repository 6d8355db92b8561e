/*
about = "One row per redacted region of a page and legal ground. A box with two grounds has two rows."

[columns]
page = "The page of the file, 1-based."
ground = """The article printed on the region, such as 10.2.e (Wob) or 5.1.2e (Woo); or out_of_scope, duplicate or \
already_public. Null if absent or illegible."""
law = "Wob or Woo, where the ground is an article."
evidence = """How it was detected: box, a filled or outlined rectangle; ground, an article printed on white; or blank, \
a gap in a line of text."""
x0 = "Its left edge, as a fraction of the page's width."
y0 = "Its top edge, as a fraction of the page's height from the top."
x1 = "Its right edge."
y1 = "Its bottom edge."
*/
select document_id, r.page, r.ground, r.law, r.evidence, r.x0, r.y0, r.x1, r.y1
from read.redactions r
semi join stage.documents using (reading_id, document_id)
