"""Writes forests.zip: small tree ensembles, with the predictions of the library that made each.

Needs: pip install xgboost-cpu lightgbm scikit-learn skl2onnx onnxmltools onnxruntime
"""

import json

import lightgbm as lgb
import numpy as np
import onnxmltools
import onnxruntime as ort
import xgboost as xgb
from archive import Archive
from onnx import TensorProto, helper, numpy_helper
from onnxmltools.convert.common.data_types import FloatTensorType
from skl2onnx import to_onnx
from sklearn import ensemble, pipeline, preprocessing, tree

FEATURES = 4
MODES = ["BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ"]

archive = Archive("forests.zip")
rng = archive.rng

X = np.float32(np.round(rng.normal(0, 2, (400, FEATURES)) * 4) / 4)
X[:, 3] = rng.integers(0, 40, len(X))  # categories
Y = X[:, 0] * np.sign(X[:, 1]) + 2 * (X[:, 3] % 3 == 0) + 3 * (X[:, 2] == 0) + rng.normal(0, 0.3, len(X))
HOLES = np.where(rng.random(X.shape) < 0.15, np.float32("nan"), X)
BINARY, CLASSES, POSITIVE = Y > 0.5, np.digitize(Y, [-0.5, 1.5]), np.exp(Y / 4)


def samples(missing=True):
    """Rows on the training grid, where thresholds lie, a step either side of it, and odd values."""
    rows = np.concatenate(
        [X[:24], np.nextafter(X[:12], np.float32(99)), np.nextafter(X[:12], np.float32(-99)), X[24:48] + 0.125]
    )
    odd = [0.0, -0.0, 1e-35, -1e-35, 2e-35, -0.5, -1, 1e9, -1e30] + [np.nan] * 6 * missing
    return np.float32(np.where(rng.random(rows.shape) < 0.2, rng.choice(odd, rows.shape), rows))


def xgboost():
    def case(name, label, rounds=3, form="json", categorical=False, **params):
        kinds = {"feature_types": ["q", "q", "q", "c"], "enable_categorical": True} if categorical else {}
        data = xgb.DMatrix(HOLES, label, **kinds)
        if params.get("objective") == "survival:aft":
            data.set_info(label_lower_bound=label, label_upper_bound=label)
        booster = xgb.train({"max_depth": 3, "nthread": 1, **params}, data, rounds)
        rows = samples()
        margins = booster.predict(xgb.DMatrix(rows, **kinds), output_margin=True)
        archive.add("xgb_" + name, booster.save_raw(form), rows, margins, within=4e-6)
        return booster

    for objective, label in (
        ("reg:squarederror", Y),
        ("reg:squaredlogerror", POSITIVE),
        ("reg:pseudohubererror", Y),
        ("reg:absoluteerror", Y),
        ("reg:logistic", BINARY),
        ("binary:logistic", BINARY),
        ("binary:logitraw", BINARY),
        ("binary:hinge", BINARY),
        ("count:poisson", POSITIVE),
        ("reg:gamma", POSITIVE),
        ("reg:tweedie", POSITIVE),
        ("survival:cox", POSITIVE),
        ("survival:aft", POSITIVE),
        ("rank:pairwise", BINARY),
        ("rank:ndcg", BINARY),
        ("rank:map", BINARY),
    ):
        case(objective.replace(":", "_"), label, 1, objective=objective, base_score=0.3, max_depth=2)
    case("quantiles", Y, 2, objective="reg:quantileerror", quantile_alpha=[0.2, 0.8])
    case("softprob", CLASSES, form="ubj", objective="multi:softprob", num_class=3)
    case("softmax_forest", CLASSES, 1, objective="multi:softmax", num_class=3, num_parallel_tree=2, subsample=0.7)
    case("dart", Y, 5, booster="dart", rate_drop=0.5)
    case("pruned", Y, tree_method="exact", gamma=20, max_depth=6)
    case("categorical", Y, categorical=True)
    case("categorical_one_hot", Y, form="ubj", categorical=True, max_cat_to_onehot=64)
    case("two_targets", np.stack([Y, POSITIVE], 1), 2)
    case("vector_leaves", np.stack([Y, POSITIVE], 1), 2, multi_strategy="multi_output_tree")
    booster = case("deep", Y, 4, max_depth=7)
    rows = X[:64]
    margins = booster.predict(xgb.DMatrix(rows), output_margin=True)
    archive.add(
        "xgb_fixed_tolerance", booster.save_raw("ubj"), rows, margins, input="fixed<9,7>", tolerance=0.01, within=0.01
    )
    linear = xgb.train({"booster": "gblinear"}, xgb.DMatrix(X, Y), 1)
    archive.add("refused_xgb_linear", linear.save_raw("json"), errors=['booster "gblinear"'])
    archive.add(
        "refused_xgb_dump",
        "[" + ",".join(booster.get_dump(dump_format="json")[:1]) + "]",
        errors=["dump", "save_model"],
    )


def lightgbm():
    def case(name, label, rounds=3, data=HOLES, categorical="auto", **params):
        params = {"num_leaves": 8, "verbose": -1, "num_threads": 1, "min_data_in_leaf": 5, **params}
        booster = lgb.train(params, lgb.Dataset(data, label, categorical_feature=categorical), rounds)
        rows = samples()
        rows[:2] = [[np.inf], [-np.inf]]
        scores = booster.predict(rows, raw_score=params.get("boosting") != "rf")
        archive.add("lgbm_" + name, booster.model_to_string(), rows, scores, within=1e-9)

    case("nan", BINARY, objective="binary")
    case("never_missing", Y, data=X, num_leaves=20)
    case("zero_as_missing", Y, zero_as_missing=True, num_leaves=20)
    case("multiclass", CLASSES, 2, objective="multiclass", num_class=3)
    case("categorical", Y, categorical=[3], min_data_per_group=2, cat_smooth=1)
    case("forest", Y, boosting="rf", bagging_freq=1, bagging_fraction=0.6)
    case("dart", Y, 5, boosting="dart", drop_rate=0.5, skip_drop=0)
    case("one_leaf", Y, min_gain_to_split=1e9)
    linear = lgb.train({"linear_tree": True, "verbose": -1, "num_leaves": 2}, lgb.Dataset(X, Y), 2)
    archive.add("refused_lgbm_linear", linear.model_to_string(), errors=["linear_tree"])


def onnx_case(name, model, rows, within=1e-6, **case):
    data = model.SerializeToString()
    result = ort.InferenceSession(data).run(None, {"X": rows})[-1]
    if isinstance(result, list):
        result = np.float32([list(row.values()) for row in result])
    archive.add("onnx_" + name, data, rows, result, within=within, **case)


def scikit_learn():
    small = {"n_estimators": 3, "max_depth": 3, "random_state": 0}
    for name, estimator, label in (
        ("forest_binary", ensemble.RandomForestClassifier(**small), BINARY.astype(int)),
        ("forest_names", ensemble.ExtraTreesClassifier(**small), np.array(["a", "b", "c"])[CLASSES]),
        ("forest_regressor", ensemble.RandomForestRegressor(**small), Y),
        ("boosted_regressor", ensemble.GradientBoostingRegressor(**small), Y),
        ("boosted_binary", ensemble.GradientBoostingClassifier(learning_rate=1, **small), BINARY.astype(int)),
        ("boosted_classes", ensemble.GradientBoostingClassifier(learning_rate=1, **small), CLASSES),
        (
            "scaled_features",
            pipeline.make_pipeline(
                preprocessing.StandardScaler(), tree.DecisionTreeClassifier(max_depth=5, random_state=0)
            ),
            CLASSES,
        ),
        ("one_tree", tree.DecisionTreeClassifier(max_depth=5, random_state=0), CLASSES),
    ):
        model = to_onnx(estimator.fit(X, label), X[:1], target_opset={"": 17, "ai.onnx.ml": 3})
        onnx_case(name, model, samples(), within=2e-6 if "regressor" in name else 1e-6)
        if isinstance(estimator, ensemble.GradientBoostingClassifier):
            onnx_case(name + "_tolerance", model, samples(), within=1e-2, tolerance=1e-2)
            margins = estimator.decision_function(X[:32])
            margins = np.stack([-margins, margins], 1) if margins.ndim == 1 else margins
            archive.add(f"onnx_{name}_scores", model.SerializeToString(), X[:32], margins, within=4e-6, until=True)


def converted():
    types = [("X", FloatTensorType([None, FEATURES]))]
    for name, label in (("binary", BINARY.astype(int)), ("classes", CLASSES), ("regressor", Y)):
        kind, within = ("Regressor", 2e-6) if name == "regressor" else ("Classifier", 1e-6)
        estimator = getattr(xgb, "XGB" + kind)(n_estimators=2, max_depth=3, n_jobs=1).fit(HOLES, label)
        onnx_case("from_xgb_" + name, onnxmltools.convert_xgboost(estimator, initial_types=types), samples(), within)
        estimator = getattr(lgb, "LGBM" + kind)(
            n_estimators=2, num_leaves=6, min_data_per_group=2, n_jobs=1, verbose=-1
        )
        estimator.fit(HOLES, label, categorical_feature=[3])
        onnx_case("from_lgbm_" + name, onnxmltools.convert_lightgbm(estimator, initial_types=types), samples(), within)


def one_node_model(op, outputs, features=FEATURES, ml=3, dtype=TensorProto.FLOAT, **attributes):
    node = helper.make_node(op, ["X"], list(outputs), domain="ai.onnx.ml", **attributes)
    results = [
        helper.make_tensor_value_info(name, TensorProto.INT64 if name == "label" else TensorProto.FLOAT, None)
        for name in outputs
    ]
    graph = helper.make_graph([node], "g", [helper.make_tensor_value_info("X", dtype, [None, features])], results)
    imports = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", ml)]
    return helper.make_model(graph, opset_imports=imports, ir_version=10)


def listed(prefix, trees):
    """Attributes for trees of (mode, feature, value, true, false, missing) and (output, weight) nodes."""
    nodes = [
        (t, i, *(n if len(n) > 2 else ("LEAF", 0, 0.0, 0, 0, 0)))
        for t, tr in enumerate(trees)
        for i, n in enumerate(tr)
    ]
    leaves = [(t, i, *n) for t, tr in enumerate(trees) for i, n in enumerate(tr) if len(n) == 2]
    keys = [
        "treeids",
        "nodeids",
        "modes",
        "featureids",
        "values",
        "truenodeids",
        "falsenodeids",
        "missing_value_tracks_true",
    ]
    attributes = {f"nodes_{key}": list(column) for key, column in zip(keys, zip(*nodes, strict=True), strict=True)}
    return attributes | {
        f"{prefix}_{key}": list(column)
        for key, column in zip(["treeids", "nodeids", "ids", "weights"], zip(*leaves, strict=True), strict=True)
    }


def stump(mode, output, low, high, value=0.25, missing=0, feature=0):
    return [(mode, feature, value, 1, 2, missing), (output, low), (output, high)]


def onnx_operators():
    edges = np.float32([[v] * FEATURES for v in (0.25, 0, 0.5, 1, 2, 3, 7, np.nan, np.inf, -np.inf)])
    stumps = [
        stump(mode, 2 * i + missing, 1.0, 2.0, missing=missing) for i, mode in enumerate(MODES) for missing in (0, 1)
    ]
    onnx_case("modes", one_node_model("TreeEnsembleRegressor", "Y", n_targets=12, **listed("target", stumps)), edges)
    stumps = [
        stump("BRANCH_LEQ", 0, 1.0, 2.0),
        stump("BRANCH_LEQ", 0, 0.5, -2.0, 1.0),
        stump("BRANCH_LEQ", 1, 0.3, 0.1),
    ]
    averaged = {"n_targets": 2, "aggregate_function": "AVERAGE", "base_values": [1.0, -1.0], **listed("target", stumps)}
    onnx_case("average", one_node_model("TreeEnsembleRegressor", "Y", **averaged), edges)
    onnx_case(
        "average_logistic", one_node_model("TreeEnsembleRegressor", "Y", post_transform="LOGISTIC", **averaged), edges
    )
    archive.add(
        "refused_onnx_probit",
        one_node_model("TreeEnsembleRegressor", "Y", post_transform="PROBIT", **averaged).SerializeToString(),
        errors=["post_transform=PROBIT"],
    )
    model = one_node_model("TreeEnsembleRegressor", "Y", **averaged)
    model.graph.node.insert(0, helper.make_node("Scaler", ["X"], ["S"], domain="ai.onnx.ml", offset=[0.7], scale=[3.3]))
    model.graph.node[1].input[0] = "S"
    near = [np.float32(0.7 + t / 3.3).view(np.int32) + np.arange(-4, 5, dtype=np.int32) for t in (0.25, 1.0)]
    onnx_case(
        "scaled_edges",
        model,
        np.concatenate([edges, np.tile(np.concatenate(near).view(np.float32)[:, None], FEATURES)]),
    )
    chain = [("BRANCH_EQ", 0, v, 3, i + 1 if i < 2 else 4, 0) for i, v in enumerate([1.0, 7.0, 3.0])] + [
        (0, 1.0),
        (0, -1.0),
    ]
    onnx_case(
        "category_chain", one_node_model("TreeEnsembleRegressor", "Y", n_targets=1, **listed("target", [chain])), edges
    )
    for sign, low in (("positive", 0.25), ("mixed", -0.25)):
        for transform in ("NONE", "LOGISTIC"):
            for name, outputs, bias in (
                ("one", [0], {}),
                ("based", [0], {"base_values": [0.125]}),
                ("two", [0, 1], {}),
            ):
                scores = listed("class", [stump("BRANCH_LT", output, low, 0.75 - output / 2) for output in outputs])
                model = one_node_model(
                    "TreeEnsembleClassifier",
                    ["label", "P"],
                    classlabels_int64s=[0, 1],
                    post_transform=transform,
                    **scores,
                    **bias,
                )
                onnx_case(f"binary_{name}_{sign}_{transform}", model, edges)

    def tensor(values, dtype=np.float32):
        return numpy_helper.from_array(np.array(values, dtype))

    for name, aggregate in (("average", 0), ("sum", 1)):
        model = one_node_model(
            "TreeEnsemble",
            "Y",
            ml=5,
            n_targets=2,
            tree_roots=[0, 2],
            aggregate_function=aggregate,
            nodes_modes=tensor([0, 6, 3], np.uint8),
            nodes_featureids=[0, 1, 2],
            nodes_splits=tensor([0.25, 0, 1]),
            nodes_truenodeids=[0, 1, 3],
            nodes_trueleafs=[1, 1, 1],
            nodes_falsenodeids=[1, 2, 0],
            nodes_falseleafs=[0, 1, 1],
            nodes_missing_value_tracks_true=[0, 0, 1],
            membership_values=tensor([2, 7, np.nan]),
            leaf_targetids=[0, 1, 0, 1],
            leaf_weights=tensor([1.5, -2, 0.3, 4]),
        )
        onnx_case("opset_5_" + name, model, edges)


def xgboost_stump(threshold, leaves, objective="reg:squarederror", base=0.0):
    booster = xgb.train(
        {"max_depth": 1, "objective": objective, "base_score": base}, xgb.DMatrix(X[:, :1], X[:, 0] > 0), 1
    )
    model = json.loads(booster.save_raw("json"))
    model["learner"]["gradient_booster"]["model"]["trees"][0]["split_conditions"] = [threshold, *leaves]
    return xgb.Booster(model_file=bytearray(json.dumps(model).encode()))


def pitfalls():
    def xgboost_case(name, booster, rows, expect, **case):
        rows = np.float32(rows)[:, None]
        margins = booster.predict(xgb.DMatrix(rows), output_margin=True)
        assert margins.tolist() == expect, (name, margins)
        archive.add("pitfall_xgb_" + name, booster.save_raw("json"), rows, margins, **case)

    def scikit_case(name, threshold, rows, expect, **case):
        estimator = tree.DecisionTreeRegressor().fit([[threshold - 1], [threshold + 1]], [-1, 1])
        rows = np.float32(rows)[:, None]
        assert estimator.predict(rows).tolist() == expect
        onnx_case(
            "pitfall_" + name,
            to_onnx(estimator, rows[:1], target_opset={"": 17, "ai.onnx.ml": 3}),
            rows,
            within=0,
            **case,
        )

    for name, typed in (("float", {}), ("fixed", {"input": "fixed<6,4>"})):
        xgboost_case("on_split_" + name, xgboost_stump(1.0, [-1.0, 1.0]), [0.75, 1, 1.25], [-1, 1, 1], **typed)
        scikit_case("on_split_" + name, 1.0, [0.75, 1, 1.25], [-1, -1, 1], **typed)
        xgboost_case("off_grid_" + name, xgboost_stump(0.3, [-1.0, 1.0]), [0.25, 0.5], [-1, 1], **typed)
        scikit_case("off_grid_" + name, 0.3, [0.25, 0.5], [-1, 1], **typed)
    xgboost_case("base_score", xgboost_stump(1.0, [0.25, 1.0], base=0.5), [0], [0.75])
    xgboost_case("base_probability", xgboost_stump(1.0, [0.25, 1.0], "binary:logistic", 0.5), [0], [0.25])

    wide = 1000.5 + np.arange(-6, 3)[:, None] * 2.0**-16  # finer than float32, to which XGBoost rounds
    booster = xgboost_stump(1000.5, [-1.0, 1.0])
    archive.add(
        "xgb_wide_inputs", booster.save_raw("json"), wide, booster.predict(xgb.DMatrix(wide)), input="fixed<32,16>"
    )

    steps = np.float32(np.arange(21))[:, None]
    chain = [
        node for i in range(20) for node in (("BRANCH_LEQ", 0, i + 0.5, 2 * i + 1, 2 * i + 2, 0), (0, float(i * i)))
    ] + [(0, -1.0)]
    model = one_node_model("TreeEnsembleRegressor", "Y", features=1, n_targets=1, **listed("target", [chain]))
    onnx_case("pitfall_chain", model, steps, within=0, input="ufixed<5,5>", comparators=20)


if __name__ == "__main__":
    for group in (xgboost, lightgbm, scikit_learn, converted, onnx_operators, pitfalls):
        group()
    archive.save()
