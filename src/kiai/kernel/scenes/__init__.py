"""Goals, arrivals, cues, bystanders and zones. All of it is house."""
