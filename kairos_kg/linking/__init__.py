"""Links the entities of graph G to what reference graphs know, and clusters the rest."""
