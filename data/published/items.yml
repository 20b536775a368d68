# Every table and figure of the two documents, and how the ledger judges it.
#
# An item with a printed file here (kumar_table_2.csv) is compared cell by cell with its namesake in
# data/results, or with the result that it `repeats`. The `tolerance` is a number, `exact` (equal
# once rounded to the printed digits; the default) or `exact once truncated`. A cell may differ only
# if it is listed under `misprinted`, or if its row is `transposed` with one that it then matches.
# Any other item is a figure that must have been redrawn, unless it has `no_data`.

Kumar:
  Table 1: {}
  Figure 1: &diagram
    note: A process diagram, redrawn from the text.
  Figure 2: *diagram
  Table 2: &measures
    note: >-
      Needs steps that the paper does not state: capping, scaling, rounding and dropping the
      smallest projects.
  Table 3: *measures
  Table 4: *measures
  Table 5: {}
  Table 6: {}
  Table 7: {}

Somayagi:
  Figure 4.1: *diagram
  Table 4.1:
    note: Each row is an ordering of film numbers, although the printed header names the films.
  Table 4.2: {}
  Table 4.3:
    tolerance: 0.011
    misprinted: [[July 2004, Groovy]]
    note: The other cells are cut short in print, not rounded.
  Table 4.4:
    note: These rows are in the file, but are not its head.
  Table 5.1:
    misprinted: [["2", Mozilla]]
  Table 5.2:
    tolerance: 0.02
    note: &reversed_shares >-
      Expected ranks as shares of their sum, not worths, from a fit that takes larger ranks as
      better. Any ties were broken at random.
  Figure 5.1: &reversed_figure
    note: A mirror image of worths from a fit that takes larger ranks as better.
  Table 6.1:
    tolerance: exact once truncated
    note: The printed values are cut short, not rounded.
  Table 6.2:
    tolerance: 0.002
    note: *reversed_shares
  Figure 6.1: *reversed_figure
  Table 6.3:
    tolerance: 0.15
    note: Expected ranks, not worths. Ties were broken at random.
  Table 6.4:
    note: Mean Friedman ranks, which are an input to Bergmann and Hommel's procedure.
  Section 6.2.1: &tests
    note: No tie correction, and Nemenyi's test with finite degrees of freedom.
  Figure 6.2:
    note: A mirror image of the worths, so the worst classifier lies furthest right.
  Figure 6.3:
    note: >-
      The order of a third party's chart from 2020, which the thesis says equals its own. It is
      compared on the months to the end of that year.
  Table 6.5:
    tolerance: 0.25
    transposed: [[C/C++, JavaScript], [Perl, Objective-C]]
    note: >-
      Expected ranks from a fit that takes larger ranks as better, with ties broken at random.
      Figure A.10 also has C/C++ and JavaScript the other way round, within the tolerance.
  Figure 6.4:
    note: >-
      A mirror image of worths from a fit that takes larger ranks as better. The text does not name
      its five languages, so the five most popular are drawn.
  Table 6.6:
    tolerance: 0.7
    note: Expected ranks from a fit that takes larger ranks as better, with ties broken at random.
  Figure 6.5: *reversed_figure
  Figure A.1: &slide
    no_data: true
    note: A slide from the interviews, which holds no data.
  Figure A.2: *slide
  Figure A.3:
    repeats: Table 6.1
    tolerance: exact once truncated
  Figure A.4:
    repeats: Figure 6.1
  Figure A.5:
    repeats: Table 6.3
    note: The slide's own numbers were not available to compare.
  Figure A.6:
    repeats: Table 6.4
  Figure A.7:
    <<: *tests
    repeats: Section 6.2.1
  Figure A.8:
    repeats: Figure 6.2
  Figure A.9:
    repeats: Table 6.6
    note: Matched by its caption and place; the slide's own numbers were not available to compare.
  Figure A.10:
    repeats: Table 6.5
    tolerance: 0.25
    note: The slide's legible values are compared.
  Figure A.11: *slide
