"""How exercises that need more than a comparison are observed and judged, by lesson."""
