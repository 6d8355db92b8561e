"""The language-model annotator: prompts, the endpoint client, batch files and the store of responses."""
