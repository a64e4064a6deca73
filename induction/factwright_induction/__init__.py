"""From published fact-checks to guidance: blueprints, a routing probe, a strategy document and source priors."""
