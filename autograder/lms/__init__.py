"""Between a learning management system and the course: downloads in, sheets and zips out."""
