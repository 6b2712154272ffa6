const filters = document.getElementById("filters");
const search = filters.querySelector("[type=search]");

function apply() {
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const box of filters.querySelectorAll("[type=checkbox]")) {
    const section = document.getElementById(box.value);
    let count = 0;
    for (const idea of section.querySelectorAll("details")) {
      const wanted = box.checked && words.every((word) => idea.dataset.words.includes(word));
      idea.hidden = !wanted;
      count += wanted;
    }
    section.hidden = !count;
    shown += count;
  }
  filters.querySelector("output").textContent = `${shown.toLocaleString("en")} shown`;
}

filters.addEventListener("input", apply);
apply();
