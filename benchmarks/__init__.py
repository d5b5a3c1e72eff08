"""Speed, as ratios to a peer or a floor measured in the same run. docs/performance.md has the figures."""
