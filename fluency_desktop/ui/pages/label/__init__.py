"""The Label page: rating takes by ear, and how well raters agree."""
