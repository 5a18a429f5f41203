chart_js = get_option('chart_js')
if not import('fs').is_file(chart_js)
  error(chart_js, 'is missing; install libjs-chart.js, or name a copy of Chart.js 3 with -Dchart_js=PATH')
endif

cold_sources += custom_target('report_page',
  input: ['page/page.html', 'page/style.css', chart_js,
          'page/numbers.js', 'page/plots.js', 'page/fields.js', 'page/report.js'],
  output: 'report_page.cpp',
  command: [find_program('embed_page.sh'), '@INPUT@'],
  capture: true)

hot_sources += files(
  'field_samples.cpp',
  'table_samples.cpp',
)

cold_sources += files(
  'mapped_file.cpp',
  'report.cpp',
)
