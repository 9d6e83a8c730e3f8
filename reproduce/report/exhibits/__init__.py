"""The tables and figures of each paper and study, drawn from results that are already computed."""
