// A clip's thumbnail plays the film from that clip.
document.addEventListener("click", ({ target }) => {
  const shot = target.closest("[data-seek]");
  const video = document.querySelector("#film video");
  if (!shot || !video) return;
  video.currentTime = Number(shot.dataset.seek);
  video.play();
});
