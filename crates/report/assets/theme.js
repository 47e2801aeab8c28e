// The button for light and dark. Until it is pressed, the system decides.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const announce = () => dispatchEvent(new Event("themechange"));

prefersDark.addEventListener("change", announce);
document.getElementById("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark.matches;
  style.colorScheme = isDark ? "light" : "dark";
  announce();
});
