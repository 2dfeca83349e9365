"""From an LMS's download to submitted/, and from there to the one notebook to grade."""
