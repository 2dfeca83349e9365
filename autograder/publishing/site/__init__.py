"""The course as a static book. `book.write_book` is the way in."""
