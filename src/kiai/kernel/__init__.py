"""Steps, choices, events and views. The kernel runs any system and knows no combat."""
