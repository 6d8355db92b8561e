/*
about = "The stance targets of each topic."

[columns]
target = "The target's name, as in labels and predictions."
for_means = "What a stance for the target means."
against_means = "What a stance against the target means."
guidelines = "The labelling guidelines."
*/
select target, topic, for_means, against_means, guidelines from input.targets
