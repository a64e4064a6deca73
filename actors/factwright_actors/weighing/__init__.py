"""How the local reasoner weighs evidence: from a claim's statements, through each quote's stance, to odds."""
