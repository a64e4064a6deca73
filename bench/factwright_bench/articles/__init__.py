"""CheckThat! Task 3, on writing fact-checking articles: its files, its citations, its measures and two baselines."""
