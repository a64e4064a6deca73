"""The commands. Each has a module of its name, with its `add_arguments` and its `main`.

Only the module of the command that was typed is imported, which keeps `factwright --help` quick.
"""

SUMMARIES = {
    "check": "check one claim, or with --from the claims in a post, link or file",
    "extract": "find the claims in a post, link, document, picture or recording",
    "match": "find earlier fact-checks of claims in the desk's archive",
    "run": "check a file of claims; repeat the command to resume",
    "inspect": "show how a claims file is read",
    "doctor": "show what is configured, what is missing, and the cure",
    "replay": "run the agents again, answering every call from the record",
    "fork": "keep each claim's first iterations, and go on live",
    "rescore": "judge the recorded evidence again, without searching",
    "revise": "strike evidence, add a source, ask a follow-up question or set the rating",
    "score": "score a run against its gold data, and show where it went wrong",
    "compare": "show paired differences between runs, and the verdicts that changed",
    "calibrate": "fit label probabilities to a labelled run",
    "findings": "have a model match a run's evidence with its gold findings",
    "experiment": "run a grid of planners, guidance and judges; repeat the command to resume",
    "export": "give a run's verdicts in another format, or send its spans to a collector",
    "prompts": "write the prompts out, to be edited and used with --set prompts=FOLDER",
    "learn": "learn blueprints, a strategy and source priors; repeat the command to resume",
    "sources": "show where a learned pool expects each claim's sources to be",
    "write": "write fact-checking articles, with citations; repeat the command to resume",
    "score-articles": "check the format of articles, and score them as CheckThat! does, roughly",
    "view": "read runs in a browser, or export them as a page that needs no server",
    "serve": "check claims over HTTP, and in a browser",
    "mcp": "serve checks to assistants and agents, over the Model Context Protocol",
    "move-data": "copy an endpoint's data folder into PostgreSQL and S3, for several replicas",
    "serve-models": "serve open language models, on vLLM or on the CPU",
    "bench load": "run a fixed workload against simulated or real servers",
}
