"""The compact graph and back: entities, constraints, wiki."""
