/*
about = "The rows of stage.roster, without the bundled people who are neither quoted nor listed in the inbox."
*/
from stage.roster
where speaker_id in (
    select speaker_id from stage.bundled_mentions union select speaker_id from stage.roster where not is_bundled
)
