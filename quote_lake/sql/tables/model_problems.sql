/*
about = "The training and prediction steps that failed in the last run. The next run retries them."

[columns]
step = "The step, such as train stance."
problem = "The reason for the failure."
*/
select step, problem from model.steps where problem is not null
