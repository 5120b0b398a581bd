"""Small synthetic tables whose answers can be worked out by hand."""

import numpy as np
import pandas as pd

# At 0.5: TP 3, FP 2, FN 1, TN 4. AUC 20/24, AP (1 + 1 + 3/4 + 4/7) / 4.
PAYMENTS = """id,label,score,amount,note
a,yes,0.95,20,first
b,yes,0.85,10,second
c,no,0.75,70,Third
d,yes,0.65,500,=1+1
e,no,0.55,10,<b>bold</b>
f,no,0.45,9,中文
g,yes,0.35,4,seventh
h,no,0.25,100,eighth
i,no,0.15,30,ninth
j,no,0.05,5,tenth
"""

# The highest score is right in all but rows 3 (a cat taken for a dog) and 7 (a fox taken for a cat).
ANIMALS = """label,p_cat,p_dog,p_fox
cat,0.8,0.1,0.1
cat,0.6,0.3,0.1
cat,0.35,0.45,0.2
dog,0.1,0.7,0.2
dog,0.38,0.42,0.2
fox,0.05,0.05,0.9
fox,0.4,0.25,0.35
"""

# At 0.5: spam has TP 2, FP 1, FN 1; rude has TP 1, FP 0, FN 1.
POSTS = """spam,rude,spam_score,rude_score
1,0,0.9,0.1
1,1,0.8,0.7
1,0,0.3,0.2
0,1,0.6,0.4
0,0,0.2,0.3
0,0,0.1,0.05
"""

DIAGNOSES = ("Healthy", "Hepatitis", "Cirrhosis", "Cancer")


def marker_sheet(groups=DIAGNOSES, markers=10, naming="marker_{}"):
    """Ten patients in each group, with markers that rise from one group to the next."""
    grades = np.arange(10 * len(groups)) % len(groups)
    levels = np.random.default_rng(0).lognormal(grades / 2, size=(markers, len(grades))).round(2)
    columns = {naming.format(number + 1): values for number, values in enumerate(levels)}
    return pd.DataFrame({"diagnosis": [groups[grade] for grade in grades], **columns})
