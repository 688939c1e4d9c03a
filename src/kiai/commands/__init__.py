"""Commands as forms, and typed words into those forms. A table and a saga each have their own."""
