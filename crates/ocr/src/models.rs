//! Finds, checks and runs the two models.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use data_encoding::HEXLOWER;
use rten::{Model, ModelOptions, RunOptions, ThreadPool, Value, op_registry};
use sha2::{Digest, Sha256};

/// Each file's name in the package `rapidocr` 3.10.0, and its SHA-256.
const FILES: [(&str, &str); 2] = [
    ("PP-OCRv6_det_small.onnx", "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f"),
    ("PP-OCRv6_rec_small.onnx", "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884"),
];

/// With the start of each hash.
pub const NAME: &str = "PP-OCRv6 small 090f04abcd9d9a74 6f327246b50388f3";

pub struct Models {
    pub detector: Model,
    pub recognizer: Model,
    /// By the recognizer's class. The first stands for no character.
    pub characters: Vec<String>,
    /// One of their own, so that any other thread may wait for them.
    pub threads: Arc<ThreadPool>,
}

pub fn find(folder: &Path) -> Result<[PathBuf; 2], &'static str> {
    let [detector, recognizer] = FILES.map(|(name, _)| {
        let mut places =
            ["", "models", "rapidocr/models"].into_iter().map(|inner| folder.join(inner).join(name));
        places.find(|file| file.is_file()).ok_or(name)
    });
    Ok([detector?, recognizer?])
}

impl Models {
    /// Nothing, unless the files are the very ones.
    pub fn load(files: &[PathBuf; 2]) -> Option<Self> {
        let load = |at: usize| {
            let bytes = std::fs::read(&files[at])
                .ok()
                .filter(|it| HEXLOWER.encode(&Sha256::digest(it)) == FILES[at].1)?;
            #[rustfmt::skip]
            let operators = op_registry!(
                Add, AveragePool, BatchNormalization, Concat, Conv, ConvTranspose, Div, Erf, GlobalAveragePool,
                HardSigmoid, Identity, MatMul, MaxPool, Mul, Pow, ReduceMean, Relu, Reshape, Resize, Shape, Sigmoid,
                Slice, Softmax, Sqrt, Squeeze, Sub, Transpose, Unsqueeze
            );
            ModelOptions::with_ops(operators).prepack_weights(true).load(bytes).ok()
        };
        let (detector, recognizer) = (load(0)?, load(1)?);
        let listed = recognizer.metadata().get("character")?.split('\n');
        let characters = [""].into_iter().chain(listed).chain([" "]).map(str::to_owned).collect();
        let threads = Arc::new(ThreadPool::with_num_threads(rayon::current_num_threads()));
        Some(Self { detector, recognizer, characters, threads })
    }

    /// What a model makes of one image, whose three planes of `size` follow one another.
    pub fn run<const N: usize>(
        &self,
        model: &Model,
        [width, height]: [usize; 2],
        planes: Vec<f32>,
    ) -> Option<Vec<f32>> {
        let input = Value::from_shape([1, 3, height, width], planes).ok()?;
        let options = RunOptions::default().with_thread_pool(Some(Arc::clone(&self.threads)));
        Some(model.run_one(input.into(), Some(options)).ok()?.into_shape_vec::<f32, N>().ok()?.1)
    }
}
