"""Which language models the site uses, and the page that sets them."""
