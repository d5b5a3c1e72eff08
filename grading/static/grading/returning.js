// Hands the chosen labs back to the LMS, which takes them only as a form.
document.querySelector("form").submit();
