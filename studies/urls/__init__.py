from studies.urls import orders, portal, results

urlpatterns = [*portal.urlpatterns, *results.urlpatterns, *orders.urlpatterns]
