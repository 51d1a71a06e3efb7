"""Which RayClusters does a service have? Their roles, their creation and edits, and their deletion."""
